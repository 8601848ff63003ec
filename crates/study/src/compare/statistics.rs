//! Means and their confidence intervals.

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len().max(1) as f64
}

pub fn median(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    (sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2.0
}

/// The 97.5th percentile of Student's t. Past the table, a series is within 0.2%.
fn t_quantile(freedom: usize) -> f64 {
    let small = [12.706, 4.303, 3.182, 2.776, 2.571].get(freedom - 1);
    let freedom = freedom as f64;
    small.copied().unwrap_or(1.96 + 2.372 / freedom + 2.823 / freedom.powi(2) + 2.556 / freedom.powi(3))
}

/// The mean, and half the width of its 95% confidence interval if there are two values or more.
pub fn mean_with_margin(values: &[f64]) -> (f64, Option<f64>) {
    let (centre, count) = (mean(values), values.len());
    let variance = || values.iter().map(|value| (value - centre).powi(2)).sum::<f64>() / (count - 1) as f64;
    (centre, (count > 1).then(|| t_quantile(count - 1) * (variance() / count as f64).sqrt()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Ratio;

    #[test]
    fn the_interval_is_students_on_the_logarithms() {
        // The logarithms have mean 4.5 and standard error 0.866, and t for 7 degrees of freedom is 2.365.
        let Ratio { mean: ratio, interval } = Ratio::of_pairs((1..=8).map(|log| (f64::from(log).exp(), 1.0)));
        let (low, high) = interval.unwrap();
        for (found, expected) in [(ratio, 4.5), (low, 2.452), (high, 6.548)] {
            assert!((found.ln() - expected).abs() < 0.005, "{} is not {expected}", found.ln());
        }
        assert_eq!(median(&[9.0, 1.0, 2.0, 4.0]), 3.0);
    }
}
