//! [`Lanes`] on AVX2 and AVX-512.
//!
//! Each type's first value comes from the [`Cpu`] that proves its features, and every other from an
//! earlier one. So wherever one exists, its instructions are there.

use std::arch::x86_64::*;

use super::{
    Cpu,
    lanes::{Lanes, PICKABLE, operators},
};

/// Wraps intrinsics that touch no memory.
macro_rules! in_registers {
    ($work:expr) => {
        // SAFETY: these need only the features that the vector in hand proves.
        unsafe { $work }
    };
}

/// The highest index that a gather may use. Its indices are signed.
#[inline(always)]
fn last_index(table: &[u32]) -> u32 {
    table.len().checked_sub(1).expect("a table has entries").min(i32::MAX as usize) as u32
}

#[derive(Clone, Copy)]
pub struct Sixteen(__m512i);

impl Sixteen {
    #[inline(always)]
    pub(super) fn zeros(_: Avx512) -> Self {
        Sixteen(bytemuck::cast([0_u32; 16]))
    }

    #[inline(always)]
    fn mask(self) -> __mmask16 {
        in_registers!(_mm512_test_epi32_mask(self.0, self.0))
    }
}

operators!(Sixteen, |a, b|
    Add add in_registers!(_mm512_add_epi32(a, b)),
    Sub sub in_registers!(_mm512_sub_epi32(a, b)),
    Mul mul in_registers!(_mm512_mullo_epi32(a, b)),
    BitAnd bitand in_registers!(_mm512_and_si512(a, b)),
    BitOr bitor in_registers!(_mm512_or_si512(a, b)),
    BitXor bitxor in_registers!(_mm512_xor_si512(a, b)),
    Shl shl in_registers!(_mm512_sllv_epi32(a, b)),
    Shr shr in_registers!(_mm512_srlv_epi32(a, b)),
);

impl Lanes for Sixteen {
    const WIDTH: usize = 16;

    #[inline(always)]
    fn splat(self, value: u32) -> Self {
        Sixteen(in_registers!(_mm512_set1_epi32(value as i32)))
    }

    #[inline(always)]
    fn load(self, values: &[u32]) -> Self {
        Sixteen(bytemuck::pod_read_unaligned(bytemuck::cast_slice(&values[..16])))
    }

    #[inline(always)]
    fn store(self, values: &mut [u32]) {
        values[..16].copy_from_slice(&bytemuck::cast::<_, [u32; 16]>(self.0));
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Sixteen(in_registers!(_mm512_min_epu32(self.0, other.0)))
    }

    #[inline(always)]
    fn count_ones(self) -> Self {
        Sixteen(in_registers!(_mm512_popcnt_epi32(self.0)))
    }

    #[inline(always)]
    fn gather(self, table: &[u32]) -> Self {
        let indices = self.min(self.splat(last_index(table)));
        // SAFETY: `self` proves the features, and every index has just been brought inside the table.
        Sixteen(unsafe { _mm512_i32gather_epi32::<4>(indices.0, table.as_ptr().cast()) })
    }

    #[inline(always)]
    fn gather_pair(self, table: &[u32]) -> (Self, Self) {
        const EVENS: [u32; 16] = [0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30];
        let indices: [__m256i; 2] = bytemuck::cast(self.min(self.splat(last_index(&table[1..]))).0);
        let start = table.as_ptr().cast();
        let evens = self.load(&EVENS);
        // SAFETY: `self` proves the features, and every index has just been brought before the table's last entry.
        let (low, high) =
            unsafe { (_mm512_i32gather_epi64::<4>(indices[0], start), _mm512_i32gather_epi64::<4>(indices[1], start)) };
        let first = in_registers!(_mm512_permutex2var_epi32(low, evens.0, high));
        (Sixteen(first), Sixteen(in_registers!(_mm512_permutex2var_epi32(low, (evens + 1).0, high))))
    }

    #[inline(always)]
    fn pick(self, table: &[u32; PICKABLE]) -> Self {
        let low = self.load(table);
        let high = self.load(&table[16..]);
        Sixteen(in_registers!(_mm512_permutex2var_epi32(low.0, self.0, high.0)))
    }

    #[inline(always)]
    fn compress(self, keep: Self) -> Self {
        let mask = keep.mask();
        Sixteen(in_registers!(_mm512_mask_compress_epi32(self.0, mask, self.0)))
    }

    #[inline(always)]
    fn count(self) -> usize {
        self.mask().count_ones() as usize
    }
}

#[derive(Clone, Copy)]
pub struct Eight(__m256i);

/// By set of lanes: those lanes, in front.
static LANE_LISTS: [[u8; 8]; 256] = {
    let (mut lists, mut at) = ([[0; 8]; 256], 0_usize);
    while at < 8 * 256 {
        let (set, lane) = (at / 8, at % 8);
        if set >> lane & 1 == 1 {
            lists[set][(set % (1 << lane)).count_ones() as usize] = lane as u8;
        }
        at += 1;
    }
    lists
};

impl Eight {
    #[inline(always)]
    pub(super) fn zeros(_: Avx2) -> Self {
        Eight(bytemuck::cast([0_u32; 8]))
    }

    #[inline(always)]
    fn mask(self) -> u8 {
        let signs = self << 31;
        in_registers!(_mm256_movemask_ps(_mm256_castsi256_ps(signs.0))) as u8
    }

    /// Each lane's entry among the first eight, by its low three bits.
    #[inline(always)]
    fn permute(self, table: &[u32]) -> Self {
        Eight(in_registers!(_mm256_permutevar8x32_epi32(self.load(table).0, self.0)))
    }

    #[inline(always)]
    fn by_bit(self, bit: u32, if_clear: Self, if_set: Self) -> Self {
        let [if_clear, if_set, signs] = bytemuck::cast([if_clear.0, if_set.0, (self << (31 - bit)).0]);
        Eight(bytemuck::cast(in_registers!(_mm256_blendv_ps(if_clear, if_set, signs))))
    }
}

operators!(Eight, |a, b|
    Add add in_registers!(_mm256_add_epi32(a, b)),
    Sub sub in_registers!(_mm256_sub_epi32(a, b)),
    Mul mul in_registers!(_mm256_mullo_epi32(a, b)),
    BitAnd bitand in_registers!(_mm256_and_si256(a, b)),
    BitOr bitor in_registers!(_mm256_or_si256(a, b)),
    BitXor bitxor in_registers!(_mm256_xor_si256(a, b)),
    Shl shl in_registers!(_mm256_sllv_epi32(a, b)),
    Shr shr in_registers!(_mm256_srlv_epi32(a, b)),
);

impl Lanes for Eight {
    const WIDTH: usize = 8;

    #[inline(always)]
    fn splat(self, value: u32) -> Self {
        Eight(in_registers!(_mm256_set1_epi32(value as i32)))
    }

    #[inline(always)]
    fn load(self, values: &[u32]) -> Self {
        Eight(bytemuck::pod_read_unaligned(bytemuck::cast_slice(&values[..8])))
    }

    #[inline(always)]
    fn store(self, values: &mut [u32]) {
        values[..8].copy_from_slice(&bytemuck::cast::<_, [u32; 8]>(self.0));
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Eight(in_registers!(_mm256_min_epu32(self.0, other.0)))
    }

    #[inline(always)]
    fn count_ones(self) -> Self {
        const BY_NIBBLE: [[u8; 16]; 2] = [[0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]; 2];
        let counts = bytemuck::cast(BY_NIBBLE);
        let low = self & 0x0f0f_0f0f;
        let high = self >> 4 & 0x0f0f_0f0f;
        let bytes = Eight(in_registers!(_mm256_shuffle_epi8(counts, low.0)))
            + Eight(in_registers!(_mm256_shuffle_epi8(counts, high.0)));
        // Multiplying by ones adds neighbours: bytes in pairs, and then those pairs.
        let halves = in_registers!(_mm256_maddubs_epi16(bytes.0, self.splat(0x0101_0101).0));
        Eight(in_registers!(_mm256_madd_epi16(halves, self.splat(0x0001_0001).0)))
    }

    #[inline(always)]
    fn gather(self, table: &[u32]) -> Self {
        // The gather instruction is microcoded on AMD before Zen 4, and several times slower than this on Intel from
        // Skylake to Tiger Lake since the microcode against Downfall. Elsewhere it gains little.
        let indices: [u32; 8] = bytemuck::cast(self.min(self.splat(last_index(table))).0);
        // Reading the indices back from memory is quicker than taking them out of the vector.
        let indices = std::hint::black_box(&indices);
        // SAFETY: every index has just been brought inside the table.
        let entry = |lane: usize| unsafe { *table.get_unchecked(indices[lane] as usize) };
        Eight(bytemuck::cast([entry(0), entry(1), entry(2), entry(3), entry(4), entry(5), entry(6), entry(7)]))
    }

    #[inline(always)]
    fn gather_pair(self, table: &[u32]) -> (Self, Self) {
        let indices: [u32; 8] = bytemuck::cast(self.min(self.splat(last_index(&table[1..]))).0);
        let indices = std::hint::black_box(&indices);
        // SAFETY: every index has just been brought before the table's last entry.
        let pair = |lane: usize| unsafe { table.as_ptr().add(indices[lane] as usize).cast::<u64>().read_unaligned() };
        // The shuffles below work within halves, so each vector takes two lanes of each half.
        let low = bytemuck::cast([pair(0), pair(1), pair(4), pair(5)]);
        let high = bytemuck::cast([pair(2), pair(3), pair(6), pair(7)]);
        let (first, second) =
            in_registers!((_mm256_shuffle_ps::<0x88>(low, high), _mm256_shuffle_ps::<0xdd>(low, high)));
        (Eight(bytemuck::cast(first)), Eight(bytemuck::cast(second)))
    }

    #[inline(always)]
    fn pick(self, table: &[u32; PICKABLE]) -> Self {
        let low = self.by_bit(3, self.permute(table), self.permute(&table[8..]));
        let high = self.by_bit(3, self.permute(&table[16..]), self.permute(&table[24..]));
        self.by_bit(4, low, high)
    }

    #[inline(always)]
    fn compress(self, keep: Self) -> Self {
        let list = i64::from_le_bytes(LANE_LISTS[usize::from(keep.mask())]);
        Eight(in_registers!(_mm256_permutevar8x32_epi32(self.0, _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(list)))))
    }

    #[inline(always)]
    fn count(self) -> usize {
        self.mask().count_ones() as usize
    }
}

/// One list names the features that are detected and those that are enabled, so the two cannot differ.
macro_rules! x86_level {
    ($name:ident, $lanes:ident: $($feature:tt)*) => {
        #[derive(Clone, Copy, Debug)]
        pub struct $name(());

        impl $name {
            pub(super) fn detect() -> Option<Self> {
                ($(is_x86_feature_detected!($feature))&&*).then_some(Self(()))
            }
        }

        impl Cpu for $name {
            type Lanes = $lanes;

            #[inline(always)]
            fn zeros(self) -> Self::Lanes {
                Self::Lanes::zeros(self)
            }

            #[inline(always)]
            fn run<R>(self, work: impl FnOnce() -> R) -> R {
                $(#[target_feature(enable = $feature)])*
                fn enabled<R>(work: impl FnOnce() -> R) -> R {
                    work()
                }
                // SAFETY: `self` exists, so `detect` found each of these features.
                unsafe { enabled(work) }
            }
        }
    };
}

x86_level!(Avx2, Eight: "avx2" "bmi1" "bmi2" "lzcnt" "popcnt");
// No BF16 instruction is used. The feature marks the processors whose gathers are quick: Zen 4, Sapphire Rapids and
// later. Ice, Tiger and Rocket Lake lack it, and so take the level above, which loads lane by lane.
x86_level!(Avx512, Sixteen: "avx2" "bmi1" "bmi2" "lzcnt" "popcnt" "avx512f" "avx512bw" "avx512dq" "avx512vl" "avx512vpopcntdq" "avx512bf16");
