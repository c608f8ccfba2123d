//! Git's binary patches, which hold any bytes in plain ASCII.

use std::io::{self, Write};

use gix::objs::{Kind, compute_hash};
use gix::zlib::Compression;
use gix::zlib::stream::deflate;

use super::Id;

const DIGITS: &[u8; 85] =
    b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
/// Each line opens with the letter for how many bytes it holds.
const LENGTHS: &[u8; 52] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// What follows the header of a file's patch. The file's `staged` blob tells which hash is in use.
pub fn binary_patch(before: &[u8], after: &[u8], staged: Option<Id>) -> io::Result<String> {
    let hash = staged.map_or(gix::hash::Kind::Sha1, |id| id.kind());
    let id = |bytes| compute_hash(hash, Kind::Blob, bytes).map_err(io::Error::other);
    let (old, new, length) = (id(before)?, id(after)?, after.len());
    let mut patch = format!("index {old}..{new}\nGIT binary patch\nliteral {length}\n");
    let mut deflated = deflate::Write::new(Vec::new(), Compression::DEFAULT);
    deflated.write_all(after)?;
    deflated.flush()?;
    for line in deflated.into_inner().chunks(LENGTHS.len()) {
        patch.push(LENGTHS[line.len() - 1].into());
        patch.extend(line.chunks(4).flat_map(in_base_85));
        patch.push('\n');
    }
    Ok(patch + "\n")
}

fn in_base_85(bytes: &[u8]) -> [char; 5] {
    let number = u32::from_be_bytes([0, 1, 2, 3].map(|at| bytes.get(at).copied().unwrap_or(0)));
    [4, 3, 2, 1, 0].map(|power| DIGITS[(number / 85_u32.pow(power) % 85) as usize].into())
}
