//! The engine against a flood fill from every cell.

use proptest::prelude::*;
use proptest::{bool, collection, sample};

use super::*;

/// True is a wall.
type Cells = Vec<Vec<bool>>;

/// How many cells one reaches from this one, if it is open or alone is opened.
fn flood_fill(cells: &Cells, start: (usize, usize)) -> u32 {
    let mut seen = vec![vec![false; cells[0].len()]; cells.len()];
    let mut waiting = vec![start];
    let mut count = 0;

    while let Some((row, column)) = waiting.pop() {
        let is_outside = row >= cells.len() || column >= cells[0].len();
        if is_outside || seen[row][column] || (cells[row][column] && (row, column) != start) {
            continue;
        }

        seen[row][column] = true;
        count += 1;
        waiting.push((row.wrapping_sub(1), column));
        waiting.push((row + 1, column));
        waiting.push((row, column.wrapping_sub(1)));
        waiting.push((row, column + 1));
    }
    count
}

fn grid_of(cells: &Cells) -> Grid {
    let mut grid = Grid::new(cells[0].len(), Notation::Symbols).unwrap();
    for row in cells {
        let bytes: Vec<u8> = row.iter().copied().map(u8::from).collect();
        grid.push_row(&bytes, 0).unwrap();
    }
    grid
}

/// Widths round the ends of words, and densities from all open to all wall.
fn grids() -> impl Strategy<Value = Cells> {
    let heights = 1..9_usize;
    let widths = prop_oneof![1..10_usize, 62..67_usize, 127..131_usize];
    let densities = sample::select(vec![0.0, 0.02, 0.3, 0.45, 0.7, 1.0]);

    (heights, widths, densities).prop_flat_map(|(height, width, density)| {
        let row = collection::vec(bool::weighted(density), width);
        collection::vec(row, height)
    })
}

/// Checks each tile against a flood fill, and returns the walls in reading order.
fn checked_walls(cells: &Cells, walls: &Walls) -> Vec<Wall> {
    let mut found = Vec::new();
    for (row, line) in cells.iter().enumerate() {
        for (column, &is_wall) in line.iter().enumerate() {
            let count = flood_fill(cells, (row, column));
            let tile = walls.tile(row, column);

            if is_wall {
                assert_eq!(tile, Tile::Wall { count });
                found.push(Wall { row, column, count });
            } else {
                assert!(matches!(tile, Tile::Open { size, .. } if size == count));
            }
        }
    }
    found
}

/// The rows may be shared out between threads at any `cut`.
fn check_digits(walls: &Walls, expected_walls: &[Wall], cut: usize) {
    let rows = walls.grid().rows();
    let mut expected = vec![vec![b'.'; walls.grid().columns()]; rows];
    for wall in expected_walls {
        expected[wall.row][wall.column] = b'0' + (wall.count % 10) as u8;
    }
    let mut expected = expected.join(&b'\n');
    expected.push(b'\n');

    let mut text = Vec::new();
    walls.write_digits(0..cut.min(rows), &mut text);
    walls.write_digits(cut.min(rows)..rows, &mut text);

    assert_eq!(String::from_utf8(text), String::from_utf8(expected));
}

proptest! {
    #![proptest_config(crate::testing::seeded(120))]

    #[test]
    fn every_answer_agrees_with_flood_fill(
        cells in grids(),
        cut in 0..9_usize,
        most in 0..6_usize,
    ) {
        let grid = grid_of(&cells);
        let walls = Walls::new(&grid).unwrap();

        let mut expected = checked_walls(&cells, &walls);
        check_digits(&walls, &expected, cut);

        expected.sort_by_key(|wall| Reverse(wall.count));
        expected.truncate(most);
        prop_assert_eq!(walls.best(most).unwrap(), expected);
    }
}
