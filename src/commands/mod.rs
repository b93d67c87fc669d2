//! One file for each command.

pub mod manual;
pub mod run;
pub mod targets;
pub mod verify;
