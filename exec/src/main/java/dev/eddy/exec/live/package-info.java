/// Live tables: commits, recovery, and the background work that turns a tail into files.
package dev.eddy.exec.live;
