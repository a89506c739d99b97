//! Models read from files.
