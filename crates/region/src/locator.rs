//! The fast way from addresses to regions.

use std::fmt;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use crate::databases::Databases;
use crate::error::Error;
use crate::lookup::Lookup;
use crate::part::Part;
use crate::regions::Regions;
use crate::runs::RunReader;
use crate::trie::Bits;

/// A distinct combination of the parts that a [`Locator`] was asked for.
///
/// It belongs to that locator and its clones. Except for [`UNKNOWN`](Self::UNKNOWN), it equals no
/// other locator's ids, and another locator refuses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RegionId {
    number: u32,
    /// The locator's serial number, or 0 for `未知`.
    owner: u32,
}

impl RegionId {
    /// `未知` with no ISP, whichever parts were asked for. Its parts other than the country are
    /// empty, as those of another region can be too.
    pub const UNKNOWN: Self = Self { number: 0, owner: 0 };

    #[inline]
    fn new(number: u32, owner: u32) -> Self {
        Self { number, owner: if number == 0 { 0 } else { owner } }
    }

    /// A locator and its clones count their regions from 0, in no fixed order.
    #[inline]
    pub fn number(self) -> u32 {
        self.number
    }

    /// The [`number`](Self::number), for use as an index.
    #[inline]
    pub fn index(self) -> usize {
        self.number as usize
    }
}

/// Turns addresses into small numbers for their regions, at a few nanoseconds each.
///
/// Give each thread a clone. Clones share their ids and all that they have read from the databases.
///
/// ```
/// use region::{Databases, Part, RegionId, Source};
///
/// let networks = Source::from_bytes("networks", "1.0.0.0/8,广州\n2.0.0.0/8,深圳\n");
/// let databases = Databases::new([networks], None)?;
/// let mut locator = databases.locator(&[Part::Province]);
/// let mut regions = Vec::new();
/// locator.locate_v4(&[0x0102_0304, 0x0203_0405, 0x0304_0506], &mut regions)?;
/// assert_eq!(locator.part(regions[0], Part::Province), "广东省");
/// assert_eq!(regions[1..], [regions[0], RegionId::UNKNOWN]);
/// # Ok::<(), region::Error>(())
/// ```
#[derive(Clone)]
pub struct Locator<'a> {
    serial_number: u32,
    lookup: Lookup<'a, Regions<'a>>,
}

impl Databases {
    /// A locator that tells regions apart only by these `parts`. The fewer, the faster.
    pub fn locator(&self, parts: &[Part]) -> Locator<'_> {
        static NEXT_SERIAL_NUMBER: AtomicU32 = AtomicU32::new(1);
        let reader = RunReader::new(self, Regions::new(parts), parts.contains(&Part::Isp));
        Locator {
            serial_number: NEXT_SERIAL_NUMBER.fetch_add(1, Relaxed),
            lookup: Lookup::new(reader),
        }
    }
}

impl<'a> Locator<'a> {
    /// About the most bytes that a clone takes, beside [`Databases::memory`].
    pub const THREAD_MEMORY: usize = 1 << 20;

    /// The region of one address. A damaged record is an error, never `未知`.
    pub fn locate(&mut self, address: IpAddr) -> Result<RegionId, Error> {
        let mut number = [0];
        match address.to_canonical() {
            IpAddr::V4(address) => self.lookup.batch(&[address.to_bits()], &mut number)?,
            IpAddr::V6(address) => self.lookup.batch(&[address.to_bits()], &mut number)?,
        }
        Ok(RegionId::new(number[0], self.serial_number))
    }

    /// Appends the region of each address. Hundreds at a time are several times faster than one.
    pub fn locate_v4(
        &mut self,
        addresses: &[u32],
        regions: &mut Vec<RegionId>,
    ) -> Result<(), Error> {
        self.locate_all(addresses, regions)
    }

    /// As [`locate_v4`](Self::locate_v4), for IPv6. `::ffff:1.2.3.4` is looked up as IPv4.
    pub fn locate_v6(
        &mut self,
        addresses: &[u128],
        regions: &mut Vec<RegionId>,
    ) -> Result<(), Error> {
        let start = regions.len();
        self.locate_all(addresses, regions)?;
        for (&address, region) in addresses.iter().zip(&mut regions[start..]) {
            if let Some(mapped) = Ipv6Addr::from_bits(address).to_ipv4_mapped() {
                *region = self.locate(mapped.into())?;
            }
        }
        Ok(())
    }

    /// The text of a part, which may be empty. This takes a lock that all clones share, so keep
    /// what you need often by the region's [`index`](RegionId::index).
    ///
    /// # Panics
    ///
    /// If `region` is from an unrelated locator, or this one was not asked for `part`.
    pub fn part(&self, region: RegionId, part: Part) -> &'a str {
        assert!([0, self.serial_number].contains(&region.owner), "the id is another locator's");
        let text = self.lookup.reader.numbering.part(region.number, part);
        text.unwrap_or_else(|| panic!("the locator was not asked for {}", part.name()))
    }

    fn locate_all<A: Bits>(
        &mut self,
        addresses: &[A],
        regions: &mut Vec<RegionId>,
    ) -> Result<(), Error> {
        let owner = self.serial_number;
        self.lookup.run(addresses, |numbers| {
            regions.extend(numbers.iter().map(|&number| RegionId::new(number, owner)));
        })
    }
}

impl fmt::Debug for Locator<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Locator").field(&self.serial_number).finish()
    }
}
