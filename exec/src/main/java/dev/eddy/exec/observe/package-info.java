/// Counts what an engine does, and reports it to JDK Flight Recorder.
package dev.eddy.exec.observe;
