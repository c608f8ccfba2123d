//! The Bloom filters of changed paths that `git commit-graph write --changed-paths` keeps.
//!
//! gix reads the rest of the commit-graph, but not these. See gitformat-commit-graph(5).

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::{Id, Repository};
use crate::fs::paths;

/// The seeds of the two hashes from which a path's bits are derived.
const SEEDS: [u32; 2] = [0x293A_E76F, 0x7E64_6E2C];
/// The lengths of the file's header, of one row in its table of chunks, and of the data's header.
const FILE_HEADER: u64 = 8;
const CHUNK_ROW: usize = 12;
const DATA_HEADER: u64 = 12;
/// Git writes 7 hashes for a path, and at most 640 bytes for a commit. Far more is damage.
const MOST_HASHES: u32 = 64;
const LONGEST_FILTER: u32 = 1 << 16;

/// Tells of some commits that they changed nothing in some folders, without reading a tree.
pub struct Filters {
    layers: Vec<Layer>,
    /// The two hashes of each folder.
    folders: Vec<[u32; 2]>,
}

/// One file of the commit-graph.
struct Layer {
    commits: gix::commitgraph::File,
    file: File,
    /// Where the table is that says where each commit's filter ends.
    ends: u64,
    /// Where the filters are.
    data: u64,
    /// How many bits stand for one path.
    hashes: u32,
}

impl Filters {
    /// `None` if the repository has no filters, or none that can speak of all these folders.
    pub fn open(repository: &Repository, folders: &[&Path]) -> Option<Self> {
        // Filters know nothing of a replaced commit. gix has no graph then, if it can read refs.
        let roots = repository.roots.get();
        if repository.graph.is_none() || roots.is_some_and(|roots| !roots.replacements.is_empty()) {
            return None;
        }
        let mut hashes = Vec::new();
        for folder in folders {
            hashes.push(hashes_of(folder.strip_prefix(&repository.top).ok()?)?);
        }
        let files = graph_files(&repository.git.objects.store_ref().path().join("info"));
        Some(Self {
            layers: files.iter().filter_map(|path| Layer::open(path)).collect(),
            folders: hashes,
        })
    }

    /// Whether the folders are known to be in `commit` as they are in its first parent.
    pub fn spares(&self, commit: Id) -> bool {
        self.layers.iter().any(|layer| {
            layer.filter(commit).is_some_and(|filter| {
                let mut folders = self.folders.iter();
                !folders.any(|&folder| layer.may_hold(&filter, folder))
            })
        })
    }
}

impl Layer {
    fn open(path: &Path) -> Option<Self> {
        let commits = gix::commitgraph::File::at(path).ok()?;
        let mut file = File::open(path).ok()?;
        // Git may have written the file anew between the two.
        let mut checksum = vec![0; commits.object_hash().len_in_bytes()];
        file.seek(SeekFrom::End(-(checksum.len() as i64))).ok()?;
        file.read_exact(&mut checksum).ok()?;
        if checksum != commits.checksum().as_bytes() {
            return None;
        }
        let chunks = read_at(&file, 6, 1)?[0];
        let table = read_at(&file, FILE_HEADER, usize::from(chunks) * CHUNK_ROW)?;
        let data = chunk_start(&table, b"BDAT")?;
        let [version, hashes] = two_numbers_at(&file, data)?;
        if !matches!(version, 1 | 2) || hashes > MOST_HASHES {
            return None;
        }
        Some(Self {
            ends: chunk_start(&table, b"BIDX")?,
            data: data + DATA_HEADER,
            commits,
            file,
            hashes,
        })
    }

    /// `None` for a commit of another layer, and for one whose filter was never computed.
    fn filter(&self, commit: Id) -> Option<Vec<u8>> {
        let [start, end] = match self.commits.lookup(commit)?.0.checked_sub(1) {
            Some(before) => two_numbers_at(&self.file, self.ends + 4 * u64::from(before))?,
            None => [0, two_numbers_at(&self.file, self.ends)?[0]],
        };
        let length = end.checked_sub(start)?;
        if !(1..=LONGEST_FILTER).contains(&length) {
            return None;
        }
        read_at(&self.file, self.data + u64::from(start), length as usize)
    }

    fn may_hold(&self, filter: &[u8], [first, stride]: [u32; 2]) -> bool {
        (0..self.hashes).all(|number| {
            let hash = first.wrapping_add(number.wrapping_mul(stride));
            let bit = hash as usize % (filter.len() * 8);
            filter[bit / 8] & (1 << (bit % 8)) != 0
        })
    }
}

/// The one file of the commit-graph, or else those of its chain.
fn graph_files(info: &Path) -> Vec<PathBuf> {
    let whole = info.join("commit-graph");
    if whole.exists() {
        return vec![whole];
    }
    let folder = info.join("commit-graphs");
    let chain = fs::read_to_string(folder.join("commit-graph-chain")).unwrap_or_default();
    let layers = chain.lines();
    layers
        .map(|hash| folder.join(format!("graph-{hash}.graph")))
        .collect()
}

/// `None` for the top, which no filter holds, and outside ASCII, which versions of git hash apart.
fn hashes_of(folder: &Path) -> Option<[u32; 2]> {
    let key = paths::show(folder.to_str()?);
    if key.is_empty() || !key.is_ascii() {
        return None;
    }
    Some(SEEDS.map(|seed| murmur3::murmur3_32_of_slice(key.as_bytes(), seed)))
}

fn chunk_start(table: &[u8], name: &[u8; 4]) -> Option<u64> {
    let mut rows = table.chunks_exact(CHUNK_ROW);
    let start = rows.find_map(|row| row.strip_prefix(name))?;
    Some(u64::from_be_bytes(start.try_into().ok()?))
}

fn two_numbers_at(file: &File, offset: u64) -> Option<[u32; 2]> {
    let bytes = read_at(file, offset, 8)?;
    let ([first, second], _) = bytes.as_chunks() else {
        return None;
    };
    Some([u32::from_be_bytes(*first), u32::from_be_bytes(*second)])
}

fn read_at(mut file: &File, offset: u64, length: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; length];
    file.seek(SeekFrom::Start(offset)).ok()?;
    file.read_exact(&mut bytes).ok()?;
    Some(bytes)
}
