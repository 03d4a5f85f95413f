/// Scoreboard G: live tables, beside QuestDB, RocksDB and frozen files.
package dev.eddy.bench.live;
