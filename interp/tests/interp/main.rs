mod targets;
mod text;
#[cfg(target_arch = "x86_64")]
mod x86;
