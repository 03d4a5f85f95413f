/// Serves rows by number or by key, in the order asked.
package dev.eddy.exec.fetch;
