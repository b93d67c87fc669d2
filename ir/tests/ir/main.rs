mod mir;
mod rule;
