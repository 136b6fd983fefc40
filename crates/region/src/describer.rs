//! Addresses to descriptions.

use std::fmt;
use std::hint::black_box;
use std::net::IpAddr;

use crate::address::Family;
use crate::databases::Databases;
use crate::description::Description;
use crate::error::Error;
use crate::finder::Finder;
use crate::lookup::Lookup;
use crate::runs::{Numbering, RunReader};

/// Describes addresses and lists ranges. Its regions are those that a [`Locator`](crate::Locator)
/// gives. Give each thread a clone, so that they share what they have read.
#[derive(Clone)]
pub struct Describer<'a> {
    pub(crate) finder: Finder<'a>,
    lookup: Lookup<'a, boxcar::Vec<Description<'a>>>,
}

/// A record's number is the position of its description. Threads add and read these without a lock.
impl<'a> Numbering<'a> for boxcar::Vec<Description<'a>> {
    fn number(&self, description: Description<'a>) -> u32 {
        self.push(description) as u32
    }
}

impl Databases {
    /// A describer, which gives every part beside the database's own text.
    pub fn describer(&self) -> Describer<'_> {
        let reader = RunReader::new(self, boxcar::vec![Description::default()], true);
        Describer { finder: Finder::new(self), lookup: Lookup::new(reader) }
    }
}

impl<'a> Describer<'a> {
    /// Describes one address, in about a microsecond. A damaged record is an error, never `未知`.
    pub fn describe(&mut self, address: IpAddr) -> Result<Description<'a>, Error> {
        let (family, number) = Family::split(address);
        Ok(self.finder.find(family, number)?.description)
    }

    /// Describes each address. Over a long list, given in hundreds at a time, this is several times
    /// faster than [`describe`](Self::describe).
    pub fn describe_all(&mut self, addresses: &[IpAddr]) -> Result<Vec<Description<'a>>, Error> {
        // Then there are too many pairs of records to keep a description of each.
        if self.finder.databases.has_operators_apart() {
            return addresses.iter().map(|&address| self.describe(address)).collect();
        }
        let (mut ipv4, mut ipv6) = (Vec::new(), Vec::new());
        for address in addresses {
            match address.to_canonical() {
                IpAddr::V4(address) => ipv4.push(address.to_bits()),
                IpAddr::V6(address) => ipv6.push(address.to_bits()),
            }
        }
        let mut numbers = [Vec::new(), Vec::new()];
        self.lookup.run(&ipv4, |found| numbers[0].extend_from_slice(found))?;
        self.lookup.run(&ipv6, |found| numbers[1].extend_from_slice(found))?;
        let mut numbers = numbers.map(Vec::into_iter);
        let known = &self.lookup.reader.numbering;
        let mut descriptions = Vec::from_iter(addresses.iter().map(|&address| {
            let number = numbers[Family::split(address).0 as usize].next();
            known[number.expect("each address has one") as usize]
        }));

        for (description, &address) in descriptions.iter_mut().zip(addresses) {
            // Reading the texts in a loop this short overlaps the cache misses that a caller would
            // otherwise meet one by one.
            black_box([description.location(), description.operator].map(|it| it.bytes().next()));
            // Only a text that placed the address is numbered. A private or unplaced one may have one.
            if description.location.is_none() {
                *description = self.describe(address)?;
            }
        }
        Ok(descriptions)
    }
}

impl fmt::Debug for Describer<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Describer").field(self.finder.databases).finish()
    }
}
