module example {
  requires dev.eddy;
}
