//! One file for each command.

pub mod combine;
pub mod fuzz;
pub mod infer;
pub mod manual;
pub mod reduce;
pub mod run;
pub mod targets;
pub mod triage;
pub mod validate;
pub mod verify;
