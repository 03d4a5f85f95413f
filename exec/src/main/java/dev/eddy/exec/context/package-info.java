/// What the stages of a running pipeline share: settings, scratch memory, counters and wake-ups.
package dev.eddy.exec.context;
