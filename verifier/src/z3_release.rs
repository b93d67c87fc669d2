//! Refuses a Z3 that would give false proofs.

/// The circuit for `fp.fma` loses a sticky bit in earlier releases (Z3 #10608).
const OLDEST: [u32; 2] = [5, 3];

unsafe extern "C" {
    fn Z3_get_version(major: *mut u32, minor: *mut u32, build: *mut u32, revision: *mut u32);
}

/// Says why the Z3 that this process has loaded must not be used, if it must not. No proof is made with such a one.
pub fn check_z3() -> Result<(), String> {
    let [mut major, mut minor, mut build, mut revision] = [0; 4];
    // SAFETY: it only writes the four numbers.
    unsafe { Z3_get_version(&mut major, &mut minor, &mut build, &mut revision) };
    check([major, minor])
}

fn check(release @ [major, minor]: [u32; 2]) -> Result<(), String> {
    if release >= OLDEST {
        return Ok(());
    }
    Err(format!(
        "Z3 {major}.{minor} rounds fp.fma wrongly, which gives false proofs; laneproof needs Z3 {}.{} or newer",
        OLDEST[0], OLDEST[1]
    ))
}

#[cfg(test)]
mod tests {
    #[test]
    fn releases_with_the_fma_fault_are_refused() {
        for release in [[4, 13], [4, 16], [5, 1]] {
            assert!(super::check(release).unwrap_err().contains("fp.fma"));
        }
        assert_eq!((super::check([5, 3]), super::check([6, 0]), super::check_z3()), (Ok(()), Ok(()), Ok(())));
    }
}
