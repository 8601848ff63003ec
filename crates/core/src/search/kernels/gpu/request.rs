//! Which of a machine's adapters a solver asks for.

use super::fault::Injected;

/// The graphics adapters of this machine, and the one that a solver would use.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Adapters {
    /// Each one's name, kind and interface, the strongest first.
    pub names: Vec<String>,
    /// The place in `names` of the one that would be used, or the reason why none would.
    pub chosen: Result<usize, String>,
}

/// Solvers with equal requests share one open device.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AdapterRequest {
    /// A software adapter is slower than the cores that it runs on, so only a user who insists gets one.
    pub accepts_software: bool,
    /// A number from 1, or a part of a name.
    pub adapter: Option<String>,
    pub injected: Option<Injected>,
}

impl AdapterRequest {
    /// Chooses among names that come strongest first, of which the first `hardware` are real GPUs.
    #[cfg_attr(not(feature = "gpu"), allow(dead_code))]
    pub(super) fn choose(&self, names: &[String], hardware: usize) -> Result<usize, String> {
        let Some(wanted) = &self.adapter else {
            return match (hardware, names) {
                (_, []) => Err("no adapter with a Vulkan, Metal or DX12 driver was found".into()),
                (0, _) if !self.accepts_software => Err("there is only a software adapter".into()),
                _ => Ok(0),
            };
        };
        let place = match wanted.parse::<usize>() {
            Ok(number @ 1..100) => Some(number - 1).filter(|&place| place < names.len()),
            _ => names.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase())),
        };
        let known = if names.is_empty() { "none".into() } else { names.join("; ") };
        place.ok_or_else(|| format!("there is no adapter `{wanted}`; this machine has {known}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_adapter_is_chosen_by_strength_number_or_name() {
        let names = ["Radeon 7900 (discrete)", "Intel Iris (integrated)", "llvmpipe (software)"].map(String::from);
        let named = |adapter: &str| {
            AdapterRequest { adapter: Some(adapter.into()), ..AdapterRequest::default() }.choose(&names, 2).ok()
        };
        assert_eq!(
            ["2", "iris", "7900", "LLVM", "4", "GeForce"].map(named),
            [Some(1), Some(1), Some(0), Some(2), None, None]
        );
        assert_eq!(AdapterRequest::default().choose(&names, 2), Ok(0));
        assert!(AdapterRequest::default().choose(&names[2..], 0).is_err());
    }
}
