mod blocks;
mod layouts;
mod modules;
mod reading;
mod rule;
