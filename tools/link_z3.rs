//! The build script of every crate that links Z3: lets its programs find the library with no environment variable,
//! where `make install` and `make dist` put it, or else where it was at build time.

fn main() {
    println!("cargo::rustc-link-arg=-Wl,-rpath,$ORIGIN/../lib/laneproof");
    let z3 = pkg_config::Config::new().cargo_metadata(false).atleast_version("5.3").probe("z3");
    let z3 = z3.unwrap_or_else(|error| panic!("laneproof needs Z3 5.3 or newer; `make z3` fetches one.\n{error}"));
    for folder in z3.link_paths {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{}", folder.canonicalize().unwrap_or(folder).display());
    }
    println!("cargo::rerun-if-env-changed=PKG_CONFIG_PATH");
}
