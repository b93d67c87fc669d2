//! What each operation means, the reference interpreter, and the refinement oracle for concrete inputs.

mod input;

pub use input::{Byte, Input, Object, Value};
