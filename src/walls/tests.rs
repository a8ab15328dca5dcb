//! The engine against a flood fill from every wall.

use proptest::prelude::*;

use super::*;

fn reach(walls: &[Vec<bool>], start: (usize, usize)) -> u32 {
    let mut met = vec![vec![false; walls[0].len()]; walls.len()];
    let (mut waiting, mut count) = (vec![start], 0);
    while let Some((row, column)) = waiting.pop() {
        let Some(&is_wall) = walls.get(row).and_then(|cells| cells.get(column)) else {
            continue;
        };
        if (!is_wall || (row, column) == start) && !std::mem::replace(&mut met[row][column], true) {
            count += 1;
            waiting.extend([
                (row + 1, column),
                (row.wrapping_sub(1), column),
                (row, column + 1),
                (row, column.wrapping_sub(1)),
            ]);
        }
    }
    count
}

/// Widths round the ends of words, and densities from all open to all wall.
fn grids() -> impl Strategy<Value = Vec<Vec<bool>>> {
    let widths = prop_oneof![1..10_usize, 62..67_usize, 127..131_usize];
    (
        1..9_usize,
        widths,
        prop::sample::select(vec![0.0, 0.02, 0.3, 0.45, 0.7, 1.0]),
    )
        .prop_flat_map(|(rows, columns, density)| {
            prop::collection::vec(
                prop::collection::vec(prop::bool::weighted(density), columns),
                rows,
            )
        })
}

proptest! {
    #![proptest_config(crate::testing::seeded(120))]

    #[test]
    fn counts_digits_and_best_walls_agree_with_flood_fill(cells in grids(), cut in 0..9_usize, most in 0..6_usize) {
        let mut grid = Grid::new(cells[0].len(), Notation::Symbols).unwrap();
        for row in &cells {
            grid.push_row(&row.iter().map(|&is_wall| u8::from(is_wall)).collect::<Vec<_>>(), 0).unwrap();
        }
        let walls = Walls::new(&grid).unwrap();
        let (mut digits, mut ranked) = (String::new(), Vec::new());
        for (row, line) in cells.iter().enumerate() {
            for (column, &is_wall) in line.iter().enumerate() {
                let count = reach(&cells, (row, column));
                match walls.spot(row, column) {
                    Spot::Wall { count: found } => prop_assert_eq!((true, found), (is_wall, count)),
                    Spot::Open { size, .. } => prop_assert_eq!((false, size), (is_wall, count)),
                }
                digits += &if is_wall { (count % 10).to_string() } else { ".".into() };
                ranked.extend(is_wall.then_some(Ranked { count: Reverse(count), row, column }));
            }
            digits += "\n";
        }

        // However the rows are shared out between threads, the text is the same.
        let (mut text, cut) = (Vec::new(), cut.min(cells.len()));
        walls.write_digits(0..cut, &mut text);
        walls.write_digits(cut..cells.len(), &mut text);
        prop_assert_eq!(String::from_utf8(text).unwrap(), digits);

        ranked.sort();
        ranked.truncate(most);
        prop_assert_eq!(walls.best(most).unwrap(), ranked);
    }
}
