//! Reading packed trees and commits with less inflating than gix's own lookup does.
//!
//! That lookup keeps only the end of a chain of deltas, so a walk through real history inflates
//! each delta about four times. It also inflates a commit's message, which is most of a commit.
//! Whatever gives `None` here is left to it, and so are the words for what is damaged.

use std::fs;
use std::sync::Arc;

use gix::objs::Kind;
use gix::odb::pack::Bundle;
use gix::odb::pack::cache::DecodeEntry;
use gix::odb::pack::cache::lru::MemoryCappedHashmap;
use gix::odb::pack::data::entry::Header;
use gix::zlib::Inflate;

use super::Id;

/// Room for the objects that deltas are built on, in bytes.
const DELTA_CACHE: usize = 1 << 20;
/// Enough of a commit for its tree, two parents, its author and its committer, in bytes.
const COMMIT_START: usize = 384;

/// The packs of one repository.
pub struct Packs {
    bundles: Arc<Vec<Bundle>>,
    inflate: Inflate,
    cache: MemoryCappedHashmap,
    buffer: Vec<u8>,
}

impl Packs {
    pub fn open(git: &gix::Repository) -> Self {
        let store = git.objects.store_ref();
        let mut bundles = Vec::new();
        // With `git replace`, an id stands for another object than the one that is packed.
        if store.replacements().next().is_none()
            && let Ok(files) = fs::read_dir(store.path().join("pack"))
        {
            for file in files.flatten() {
                let path = file.path();
                if path.extension().is_some_and(|extension| extension == "idx") {
                    bundles.extend(Bundle::at(path, git.object_hash()));
                }
            }
        }
        Self::new(Arc::new(bundles))
    }

    /// The same packs, for another thread to read.
    pub fn with_own_cache(&self) -> Self {
        Self::new(self.bundles.clone())
    }

    fn new(bundles: Arc<Vec<Bundle>>) -> Self {
        Self {
            bundles,
            inflate: Inflate::default(),
            cache: MemoryCappedHashmap::new(DELTA_CACHE),
            buffer: Vec::new(),
        }
    }

    /// The first bytes of a commit that is not stored as a delta.
    pub fn commit_start(&mut self, id: Id) -> Option<&[u8]> {
        let (Bundle { index, pack }, position) = find(&self.bundles, id)?;
        let entry = pack.entry(index.pack_offset_at_index(position)).ok()?;
        if entry.header != Header::Commit {
            return None;
        }
        let packed = pack.entry_slice(entry.data_offset..pack.data_len() as u64)?;
        self.buffer.resize(COMMIT_START, 0);
        self.inflate.reset();
        let (_, _, length) = self.inflate.prefix(packed, &mut self.buffer).ok()?;
        self.buffer.get(..length)
    }

    /// The bytes of a tree.
    pub fn tree(&mut self, id: Id) -> Option<&[u8]> {
        let Self {
            bundles,
            inflate,
            cache,
            buffer,
        } = self;
        let (bundle, position) = find(bundles, id)?;
        let Bundle { index, pack } = bundle;

        // Decoding the deltas below it one by one, from the deepest, puts each in the cache.
        let mut below = Vec::new();
        let mut entry = pack.entry(index.pack_offset_at_index(position)).ok()?;
        while let Header::OfsDelta { base_distance } = entry.header {
            entry = pack
                .entry(entry.checked_base_pack_offset(base_distance)?)
                .ok()?;
            if !entry.header.is_delta() || cache.get(pack.id, entry.data_offset, buffer).is_some() {
                break;
            }
            below.push(entry.clone());
        }
        for entry in below.into_iter().rev() {
            let decoded = pack.decode_entry(entry, buffer, inflate, &|_, _| Ok(None), cache);
            if decoded.is_err() || buffer.len() > DELTA_CACHE / 2 {
                break;
            }
        }

        let (object, _) = bundle
            .get_object_by_index(position, buffer, inflate, cache)
            .ok()?;
        (object.kind == Kind::Tree).then_some(object.data)
    }
}

/// The pack that holds an object, and the object's position in its index.
fn find(bundles: &[Bundle], id: Id) -> Option<(&Bundle, u32)> {
    bundles
        .iter()
        .find_map(|bundle| Some((bundle, bundle.index.lookup(id)?)))
}
