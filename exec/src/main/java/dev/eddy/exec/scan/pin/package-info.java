/// Holds the segments that a scan is reading, so that the caches cannot drop them.
package dev.eddy.exec.scan.pin;
