//! A budget of characters that is spent piece by piece.

pub struct Room(pub usize);

impl Room {
    /// Spends `size` if that much is left, and says whether it was.
    pub fn take(&mut self, size: usize) -> bool {
        let fits = size <= self.0;
        if fits {
            self.0 -= size;
        }
        fits
    }
}
