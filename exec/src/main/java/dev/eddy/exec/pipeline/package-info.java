/// The contract of sources, operators and sinks, and the pipeline that steps them.
package dev.eddy.exec.pipeline;
