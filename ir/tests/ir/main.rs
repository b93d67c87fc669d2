mod blocks;
mod layouts;
mod mir;
mod modules;
mod reading;
mod rule;
