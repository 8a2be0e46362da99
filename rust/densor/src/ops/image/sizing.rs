//! The size that an image is resized to. The arithmetic is Python's, step by step: a last bit can move a side by a pixel.

/// How the new size follows from the image's. Each reads some fields of a [`Sizing`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SizeRule {
    /// The image's own.
    Unchanged,
    /// The `size`.
    Exactly,
    /// The same proportions, with the `shortest_edge`. The other side is truncated.
    ShortestEdge,
    /// SAM's: the same proportions, with the `longest_edge`. Half a pixel rounds up.
    LongestEdge,
    /// The same proportions, with the `shortest_edge` unless the other side would then pass the `longest_edge`.
    BetweenEdges,
    /// The same as DETR rounds it. An image whose shorter side is right already stays as it is.
    DetrEdges,
    /// The same, but only an image that is no portrait can stay as it is.
    YolosEdges,
    /// The largest size of the same proportions within `size`.
    Within,
    /// The same, truncated.
    WithinTruncated,
    /// The same as `Within`, but no larger than the image.
    WithinUnenlarged,
    /// The same as `Within`, in timm's arithmetic.
    TimmWithin,
    /// timm's smallest size of the same proportions that covers `size`.
    TimmCovering,
    /// The `size`, which DPT reaches by a scale for each axis.
    DptStretched,
    /// Of DPT's two scales, the one that is nearer to 1, for both axes.
    DptProportional,
}

/// Which way a side goes to a multiple.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    /// To the nearest, and to an even number of multiples on a tie.
    Nearest,
    /// Towards zero.
    Down,
    /// Away from zero.
    Up,
}

/// A rule and its numbers. Those that it does not read may be anything.
#[derive(Clone, Copy, Debug)]
pub struct Sizing {
    /// What gives the size.
    pub rule: SizeRule,
    /// A height and a width.
    pub size: [usize; 2],
    /// A length for the shorter side.
    pub shortest_edge: usize,
    /// A length for the longer side.
    pub longest_edge: usize,
    /// Each side then becomes a multiple of this, and is at least this long.
    pub multiple: usize,
    /// How it gets there.
    pub rounding: Rounding,
}

impl Sizing {
    /// The new height and width. They are whole, but may be far too large.
    pub(super) fn resized(&self, image: [usize; 2]) -> [f64; 2] {
        let multiple = self.multiple.max(1) as f64;
        self.before_rounding(image.map(|side| side as f64)).map(|side| {
            let multiples = match self.rounding {
                Rounding::Nearest => (side / multiple).round_ties_even(),
                Rounding::Down => (side / multiple).floor(),
                Rounding::Up => (side / multiple).ceil(),
            };
            multiples.max(1.0) * multiple
        })
    }

    /// A height and a width that no result passes, if there is one whatever the image.
    pub(super) fn bounds(&self) -> Option<[usize; 2]> {
        use SizeRule::*;
        let multiple = self.multiple.max(1);
        let bounds = match self.rule {
            Exactly | Within | WithinTruncated | WithinUnenlarged | TimmWithin | DptStretched => self.size,
            LongestEdge | BetweenEdges => [self.longest_edge; 2],
            Unchanged | ShortestEdge | DetrEdges | YolosEdges | TimmCovering | DptProportional => return None,
        };
        Some(bounds.map(|side| side.next_multiple_of(multiple)))
    }

    fn before_rounding(&self, image @ [height, width]: [f64; 2]) -> [f64; 2] {
        let size = self.size.map(|side| side as f64);
        let (shortest, longest) = (self.shortest_edge as f64, self.longest_edge as f64);
        let (short, long) = (height.min(width), height.max(width));
        let (down, across) = (size[0] / height, size[1] / width);
        let scaled = |scale: f64| image.map(|side| side * scale);
        let divided = |ratio: f64| image.map(|side| side / ratio);
        let oriented = |short: f64, long: f64| if width < height { [long, short] } else { [short, long] };

        match self.rule {
            SizeRule::Unchanged => image,
            SizeRule::Exactly => size,
            SizeRule::ShortestEdge => oriented(shortest, (shortest * long / short).floor()),
            SizeRule::LongestEdge => scaled(longest / long).map(|side| (side + 0.5).floor()),
            SizeRule::BetweenEdges if shortest * long > longest * short => oriented(longest * short / long, longest),
            SizeRule::BetweenEdges => oriented(shortest, shortest * long / short),
            SizeRule::DetrEdges | SizeRule::YolosEdges => {
                let exact = if long / short * shortest > longest { longest * short / long } else { shortest };
                let edge = exact.round_ties_even();
                let may_stay = self.rule == SizeRule::DetrEdges || height <= width;
                if may_stay && edge == short { image } else { oriented(edge, (exact * long / short).floor()) }
            }
            SizeRule::Within => scaled(down.min(across)),
            SizeRule::WithinTruncated => scaled(down.min(across)).map(f64::floor),
            SizeRule::WithinUnenlarged => scaled(down.min(across).min(1.0)),
            SizeRule::TimmWithin => divided((height / size[0]).max(width / size[1])),
            SizeRule::TimmCovering => divided((height / size[0]).min(width / size[1])),
            SizeRule::DptStretched => [down * height, across * width],
            SizeRule::DptProportional => scaled(if (1.0 - across).abs() < (1.0 - down).abs() { across } else { down }),
        }
    }
}
