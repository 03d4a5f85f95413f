/// Finds rows by their keys or numbers, and reads just those.
package dev.eddy.exec.fetch;
