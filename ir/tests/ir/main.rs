mod layouts;
mod mir;
mod reading;
mod rule;
