//! One file for each command.

pub mod fuzz;
pub mod combine;
pub mod manual;
pub mod run;
pub mod targets;
pub mod validate;
pub mod verify;
