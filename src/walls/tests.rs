//! Tests the engine against a flood fill from every cell.

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};

use itertools::Itertools;
use proptest::prelude::*;
use proptest::{bool, collection, sample};

use super::*;

/// True stands for a wall.
type Cells = Vec<Vec<bool>>;

/// Counts the cells that can be reached from this cell. If the cell is a wall, only that wall is
/// opened.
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

/// The widths lie around the ends of words, and the densities range from all open to all wall.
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
fn checked_walls(cells: &Cells, walls: &Walls) -> Vec<Ranked> {
    let mut found = Vec::new();
    for (row, line) in cells.iter().enumerate() {
        for (column, &is_wall) in line.iter().enumerate() {
            let count = flood_fill(cells, (row, column));
            let cell = Cell::new(row as u32 + 1, column as u32 + 1);
            let tile = walls.tile(cell);

            if is_wall {
                assert_eq!(tile, Tile::Wall { count });
                found.push(Ranked { cell, score: count });
            } else {
                assert!(matches!(tile, Tile::Open { size, .. } if size == count));
            }
        }
    }
    found
}

fn position(cell: Cell) -> (usize, usize) {
    (cell.row as usize - 1, cell.column as usize - 1)
}

/// Returns the numbers of walls and steps to every cell. They are improved until nothing changes.
fn cheapest_ways(grid: &Grid, start: Cell) -> HashMap<Cell, (usize, usize)> {
    let mut costs = HashMap::from([(start, (0, 0))]);
    let mut waiting = VecDeque::from([start]);

    while let Some(cell) = waiting.pop_front() {
        let (walls, steps) = costs[&cell];
        let inside = cell
            .neighbours()
            .into_iter()
            .filter(|&next| grid.range().contains(next));

        for next in inside {
            let offer = (walls + usize::from(grid.is_wall(next)), steps + 1);
            if costs.get(&next).is_none_or(|&known| offer < known) {
                costs.insert(next, offer);
                waiting.push_back(next);
            }
        }
    }
    costs
}

/// The rows may be shared out between threads at any `cut`.
fn check_digits(walls: &Walls, expected_walls: &[Ranked], cut: usize) {
    let rows = walls.grid().rows();
    let mut expected = vec![vec![b'.'; walls.grid().columns()]; rows];
    for wall in expected_walls {
        let line = &mut expected[wall.cell.row as usize - 1];
        line[wall.cell.column as usize - 1] = b'0' + (wall.score % 10) as u8;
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
        let walls = Walls::new(grid_of(&cells).into()).unwrap();

        let mut expected = checked_walls(&cells, &walls);
        check_digits(&walls, &expected, cut);

        expected.sort_by_key(|wall| Reverse(wall.score));
        expected.truncate(most);
        prop_assert_eq!(walls.best(most, Measure::Count).unwrap(), expected);
    }

    #[test]
    fn regions_and_gains_agree_with_flood_fill(cells in grids()) {
        let walls = Walls::new(grid_of(&cells).into()).unwrap();
        let whole = walls.grid().range();
        let size_at = |cell: Cell| match walls.region(cell) {
            Some(_) => flood_fill(&cells, position(cell)),
            None => 0,
        };

        for wall in walls.best(usize::MAX, Measure::Gain).unwrap() {
            let largest = wall.cell.neighbours().map(size_at).into_iter().max().unwrap();
            prop_assert_eq!(wall.score, flood_fill(&cells, position(wall.cell)) - largest);
        }

        let open = whole.cells().filter(|&cell| walls.region(cell).is_some());
        let firsts = open.unique_by(|&cell| walls.region(cell));
        let expected = firsts.map(|cell| Ranked { cell, score: size_at(cell) }).sorted();
        prop_assert_eq!(walls.largest_regions(usize::MAX).unwrap(), Vec::from_iter(expected));
    }

    #[test]
    fn no_way_breaks_fewer_walls_or_is_shorter(cells in grids(), ends: [sample::Index; 2]) {
        let grid = grid_of(&cells);
        let all: Vec<Cell> = grid.range().cells().collect();
        let [start, goal] = ends.map(|end| *end.get(&all));

        let way = grid.way(start, goal).unwrap();
        prop_assert_eq!((way[0], way[way.len() - 1]), (start, goal));
        prop_assert!(way.windows(2).all(|pair| pair[0].neighbours().contains(&pair[1])));

        let walls = way[1..].iter().filter(|&&cell| grid.is_wall(cell)).count();
        prop_assert_eq!((walls, way.len() - 1), cheapest_ways(&grid, start)[&goal]);
    }
}
