//! Numbers and users' text, made fit to print.

use std::time::Duration;

use crate::{Error, Result};

/// `1,234,567`
pub fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// `1 move` or `2 moves`
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// `2.5`, `31.415927` or `0.00000012`: up to six decimals from the first digit on, and no zeros after them.
pub fn decimal(number: f64) -> String {
    let zeros = if number > 0.0 { (-number.log10()).clamp(0.0, 300.0) as usize } else { 0 };
    format!("{number:.0$}", 6 + zeros).trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// `248.4 MB`, in powers of 1,000.
pub fn bytes(bytes: u64) -> String {
    match bytes as f64 {
        bytes if bytes < 1e6 => format!("{:.0} kB", bytes / 1e3),
        bytes if bytes < 1e9 => format!("{:.1} MB", bytes / 1e6),
        bytes => format!("{:.2} GB", bytes / 1e9),
    }
}

/// `35 ms`, `4.2 s` or `3 days`
pub fn duration(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds if seconds < 1.0 => format!("{:.0} ms", seconds * 1e3),
        seconds if seconds < 120.0 => format!("{seconds:.1} s"),
        seconds if seconds < 7200.0 => format!("{:.0} min", seconds / 60.0),
        seconds if seconds < 172_800.0 => format!("{:.0} h", seconds / 3600.0),
        seconds => format!("{:.0} days", seconds / 86_400.0),
    }
}

/// The text with spaces for the control characters that would break a line or steer a terminal.
pub fn on_one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Other spellings that people know, each with the name that it stands for.
const ALIASES: [(&str, &str); 3] = [("a*", "astar"), ("ida*", "ida"), ("bae*", "bae")];

/// The one of `all` that has this name.
pub fn named<T: Copy>(text: &str, all: &[T], name: fn(T) -> &'static str) -> Result<T> {
    let names = || all.iter().map(|&choice| name(choice)).collect::<Vec<_>>().join(", ");
    let wanted = ALIASES.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(text)).map_or(text, |&(_, name)| name);
    let found = all.iter().copied().find(|&choice| name(choice).eq_ignore_ascii_case(wanted));
    found.ok_or_else(|| Error::invalid(format!("`{text}` is not one of {}", names())))
}

/// As [`named`], for a flag whose help lists the names.
#[cfg(feature = "clap")]
pub fn one_of<T: Copy + Send + Sync>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl clap::builder::TypedValueParser<Value = T> {
    let with_aliases = |name: &'static str| {
        let aliases = ALIASES.iter().filter(|(_, meant)| *meant == name).map(|&(alias, _)| alias);
        clap::builder::PossibleValue::new(name).aliases(aliases)
    };
    let names = clap::builder::PossibleValuesParser::new(all.iter().map(|&choice| with_aliases(name(choice))));
    clap::builder::TypedValueParser::try_map(names, move |text| named(&text, all, name))
}

/// Gives each of these enums `ALL` and `name`, from its `strum` derives, and has serde know its values by name.
#[doc(hidden)]
#[macro_export]
macro_rules! named_choices {
    ($($choice:ty),*) => {$(
        impl $choice {
            /// Every value.
            pub const ALL: &'static [Self] = <Self as strum::VariantArray>::VARIANTS;

            /// The name that options and results use for it.
            pub fn name(self) -> &'static str {
                self.into()
            }
        }

        impl serde::Serialize for $choice {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
                serializer.serialize_str(self.name())
            }
        }

        impl<'de> serde::Deserialize<'de> for $choice {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
                let name: String = serde::Deserialize::deserialize(deserializer)?;
                $crate::words::named(&name, Self::ALL, Self::name).map_err(serde::de::Error::custom)
            }
        }
    )*};
}
