//! The build script of every crate that links Z3: lets its programs find the library with no environment variable,
//! where `make install` and `make dist` put it, or else where it was at build time.

/// `None` if there is none that is new enough. Then the verifier's build script gives each program its own.
pub fn installed_z3() -> Option<pkg_config::Library> {
    pkg_config::Config::new().cargo_metadata(false).atleast_version("5.3").probe("z3").ok()
}

pub fn main() {
    println!("cargo::rustc-link-arg=-Wl,-rpath,$ORIGIN/../lib/laneproof");
    for folder in installed_z3().into_iter().flat_map(|z3| z3.link_paths) {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{}", folder.canonicalize().unwrap_or(folder).display());
    }
    println!("cargo::rerun-if-env-changed=PKG_CONFIG_PATH");
}
