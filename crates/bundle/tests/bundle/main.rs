//! Bundles through a file: whole, damaged, and forged with checksums that fit.

mod damage;
mod make;
mod reading;
