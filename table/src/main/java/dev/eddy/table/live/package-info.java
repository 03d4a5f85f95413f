/// What a live table keeps in its folder, besides Vortex files: the manifest and the log.
package dev.eddy.table.live;
