/// What the command line needs beyond the API. It is exported to nothing else.
package dev.eddy.internal;
