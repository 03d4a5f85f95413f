/// The scoreboards, with their tables and charts.
package dev.eddy.bench.board;
