//! Where a carousel's items stand.
