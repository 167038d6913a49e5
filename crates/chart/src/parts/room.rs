//! The width that a plot is laid out for.

/// Under this width, as on a phone, panels are stacked and names stand above what they name.
const NARROW: f64 = 500.0;
/// No plotting area is squeezed to less.
const LEAST_PLOT_WIDTH: f64 = 110.0;

/// What labels and spacing usually add to a panel's width.
const BESIDE_A_PANEL: f64 = 84.0;

#[derive(Clone, Copy)]
pub struct Room {
    /// For all the panels with their labels. A plot that cannot be read at this width exceeds it.
    pub width: f64,
    /// Whether panels must wrap to keep within that. In a file it is only a preference.
    pub is_firm: bool,
    /// For one panel's plotting area.
    plot_width: f64,
}

impl Room {
    pub const FILE: Self = Self { width: 1400.0, is_firm: false, plot_width: f64::INFINITY };

    pub fn of(width: f64) -> Self {
        Self { width, is_firm: true, plot_width: width }
    }

    pub fn is_narrow(self) -> bool {
        self.width < NARROW
    }

    /// The size of one of so many panels, as a share of a lone panel's in a file.
    pub fn shrinkage(self, panels: usize) -> f64 {
        match panels {
            _ if self.is_narrow() => 0.62,
            0 | 1 => 1.0,
            2 | 4 => 0.62,
            3 | 5..=9 => 0.5,
            _ => 0.38,
        }
    }

    /// The width of the plotting area of one of so many panels, where a lone one would like `wanted`.
    pub fn across(self, wanted: f64, panels: usize) -> f64 {
        let is_trio = self.is_firm && !self.is_narrow() && panels == 3;
        let share = if is_trio { self.width / 3.0 - BESIDE_A_PANEL } else { f64::INFINITY };
        (wanted * self.shrinkage(panels)).min(self.plot_width).min(share).floor()
    }

    /// How many times wider columns may grow, if that saves turning their labels.
    pub fn stretch(self) -> f64 {
        if self.is_narrow() { 1.0 } else { 1.4 }
    }

    /// With less for a plotting area than it has taken, unless that is the least already.
    pub fn squeezed(self, taken: f64, by: f64) -> Option<Self> {
        let plot_width = (self.plot_width.min(taken) - by.ceil()).max(LEAST_PLOT_WIDTH);
        (plot_width < self.plot_width).then_some(Self { plot_width, ..self })
    }
}
