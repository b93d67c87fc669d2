//! The ids of groups.

/// FNV-1a, since an id must outlast any library's choice of hash.
pub(crate) fn id_of(cause: &str) -> String {
    let hash = cause
        .bytes()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    format!("{:012x}", (hash ^ hash >> 48) & 0xffff_ffff_ffff)
}

pub(crate) fn is_id(word: &str) -> bool {
    word.len() == 12 && word.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}
