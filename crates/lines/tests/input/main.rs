//! Every way of storing and reading lines gives the same lines, or the same refusal.

mod blocks;
mod compression;
mod lead;
mod paths;
mod reading;
mod signatures;
