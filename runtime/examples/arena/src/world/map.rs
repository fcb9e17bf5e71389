//! What never moves: the asteroids, the gate and the edge of the map, and how to find a way between them.

use super::{Vector, vector};

pub const GATE: Vector = vector(2700.0, 0.0);
pub const TOP_LEFT: Vector = vector(-1600.0, -1100.0);
pub const BOTTOM_RIGHT: Vector = vector(3300.0, 1100.0);

/// The room that a path leaves around an asteroid.
const CLEARANCE: f64 = 30.0;
/// How often a leg of a path may be split before the search gives up.
const MAX_DETOURS: u32 = 6;

pub struct Asteroid {
    pub centre: Vector,
    pub radius: f64,
}

const fn asteroid(x: f64, y: f64, radius: f64) -> Asteroid {
    Asteroid { centre: vector(x, y), radius }
}

pub const ASTEROIDS: [Asteroid; 17] = [
    asteroid(420.0, -260.0, 48.0),
    asteroid(660.0, 40.0, 56.0),
    asteroid(560.0, 380.0, 70.0),
    asteroid(930.0, -330.0, 62.0),
    asteroid(1080.0, 350.0, 40.0),
    asteroid(1500.0, -420.0, 90.0),
    asteroid(1480.0, 430.0, 78.0),
    asteroid(1750.0, 10.0, 64.0),
    asteroid(1760.0, -430.0, 70.0),
    asteroid(1740.0, 480.0, 96.0),
    asteroid(1660.0, -760.0, 110.0),
    asteroid(1620.0, 810.0, 100.0),
    asteroid(2020.0, -450.0, 92.0),
    asteroid(2030.0, 440.0, 66.0),
    asteroid(1960.0, -820.0, 76.0),
    asteroid(1950.0, 780.0, 84.0),
    asteroid(2230.0, -70.0, 42.0),
];

/// The nearest point to `point` at which something of this radius touches no asteroid and is on the map.
pub fn nearest_free(point: Vector, radius: f64) -> Vector {
    let mut free: Vector = vector(point.x.clamp(TOP_LEFT.x, BOTTOM_RIGHT.x), point.y.clamp(TOP_LEFT.y, BOTTOM_RIGHT.y));
    for rock in &ASTEROIDS {
        if free.distance(rock.centre) < rock.radius + radius {
            free = rock.centre + Vector::angled((free - rock.centre).angle()) * (rock.radius + radius);
        }
    }
    free
}

pub fn is_free(point: Vector) -> bool {
    nearest_free(point, 0.0) == point
}

/// The points to fly through, ending with `to`; `None` if it is inside an asteroid or off the map.
pub fn find_path(from: Vector, to: Vector) -> Option<Vec<Vector>> {
    let mut path: Vec<Vector> = Vec::new();
    (is_free(to) && extend_path(from, to, MAX_DETOURS, &mut path)).then_some(path)
}

fn extend_path(from: Vector, to: Vector, detours_left: u32, path: &mut Vec<Vector>) -> bool {
    let Some(detour) = ASTEROIDS.iter().find_map(|rock| rock.detour(from, to)) else {
        path.push(to);
        return true;
    };
    detours_left > 0
        && extend_path(from, detour, detours_left - 1, path)
        && extend_path(detour, to, detours_left - 1, path)
}

impl Asteroid {
    /// A point beside this asteroid, if it lies between `from` and `to`.
    fn detour(&self, from: Vector, to: Vector) -> Option<Vector> {
        let ahead: Vector = (to - from).unit();
        let along: f64 = (self.centre - from).dot(ahead);
        let beside: f64 = (self.centre - from).dot(ahead.right());
        let in_the_way = along > 0.0 && along < from.distance(to) && beside.abs() < self.radius + CLEARANCE;
        in_the_way.then(|| self.centre - ahead.right() * (self.radius + 2.0 * CLEARANCE).copysign(beside))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_goes_round_every_asteroid() {
        for rock in &ASTEROIDS {
            let reach: Vector = vector(rock.radius + 45.0, 0.0);
            let mut from: Vector = rock.centre - reach;
            let path: Vec<Vector> = find_path(from, rock.centre + reach).unwrap();
            assert_eq!(path.last(), Some(&(rock.centre + reach)));
            for to in path {
                assert!((0..=50).all(|step| is_free(from + (to - from) * (f64::from(step) / 50.0))));
                from = to;
            }
        }
    }

    #[test]
    fn there_is_no_path_into_an_asteroid_or_off_the_map() {
        assert_eq!(find_path(Vector::ZERO, ASTEROIDS[0].centre), None);
        assert_eq!(find_path(Vector::ZERO, vector(9000.0, 0.0)), None);
    }
}
