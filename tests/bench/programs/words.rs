// Trees, formatting and allocation.
use std::collections::BTreeMap;

fn main() {
    let mut counts = BTreeMap::new();
    for i in 0..3_000_000u64 {
        *counts.entry(format!("w{}", i * 7919 % 50021)).or_insert(0) += 1;
    }
    println!("{}", counts.len());
}
