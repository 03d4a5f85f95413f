package dev.eddy.live;

import dev.eddy.error.EddyIoException;
import dev.eddy.io.ByteSource;
import dev.eddy.io.source.MemorySource;
import dev.eddy.io.store.Store;
import dev.eddy.table.live.LiveFiles;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/// A folder in memory that can lose power. A cut keeps what was synced. Of the rest it keeps any of
/// the changes to names, and any of the sectors of each file. It can also fill up, and fail a sync.
final class SimulatedDisk implements Store {
  private static final int SECTOR = 64;

  /// A way in which the disk does less than it was asked, just as if its caller had left a step out
  /// or taken it too soon.
  enum Fault {
    NONE,
    LOG_NOT_SYNCED,
    PART_NOT_SYNCED,
    MANIFEST_NOT_SYNCED,
    NEW_LOG_NAME_NOT_SYNCED,
    NAMES_NOT_SYNCED_BEFORE_RENAME,
    RENAME_NOT_SYNCED,
    MANIFEST_OVERWRITTEN_IN_PLACE,
    LOG_DELETED_WHEN_THE_NEXT_STARTS,
    FILES_DELETED_BEFORE_THE_RENAME,
    FAILED_WRITE_IGNORED
  }

  private static final class Inode {
    byte[] bytes = {};
    int length;
    int synced;
  }

  /// `from` loses its name, and `to` gains one. Either may be null.
  private record Change(String from, String to, Inode file) {
    void apply(Map<String, Inode> names) {
      names.remove(from, file);
      if (to != null) {
        names.put(to, file);
      }
    }
  }

  private final Random random;
  private final Fault fault;
  private final Map<String, Inode> names = new HashMap<>();
  private final Map<String, Inode> durable = new HashMap<>();
  private final List<Change> pending = new ArrayList<>();
  private String lastSynced = "";
  private boolean locked;

  /// The calls that will still be served; negative for all.
  private int fuse = -1;

  boolean full;
  boolean failsNextSync;
  boolean hasFailedSync;

  /// The call that the power went off in.
  String stoppedAt = "between calls";

  SimulatedDisk(Random random, Fault fault) {
    this.random = random;
    this.fault = fault;
  }

  synchronized void stopAfter(int calls) {
    fuse = fuse == 0 ? 0 : calls + 1;
  }

  synchronized boolean isStopped() {
    return fuse == 0;
  }

  synchronized void stop() {
    fuse = 0;
  }

  /// Starts again after a stop, having lost power or only the process.
  synchronized void restart(boolean lostPower) {
    fuse = -1;
    locked = false;
    full = false;
    failsNextSync = false;
    hasFailedSync = false;
    stoppedAt = "between calls";
    if (lostPower) {
      double kept = random.nextInt(4) / 3.0;
      pending.stream()
          .filter(_ -> random.nextDouble() < kept)
          .forEach(change -> change.apply(durable));
      pending.clear();
      names.clear();
      names.putAll(durable);
      new TreeMap<>(names).values().forEach(this::tear);
    }
  }

  private void tear(Inode file) {
    file.length = random.nextBoolean() ? file.length : random.nextInt(file.synced, file.length + 1);
    double lost = random.nextInt(4) / 6.0;
    for (int at = file.synced, end; at < file.length; at = end) {
      end = Math.min(file.length, (at / SECTOR + 1) * SECTOR);
      if (random.nextDouble() < lost) {
        Arrays.fill(file.bytes, at, end, random.nextBoolean() ? 0 : (byte) random.nextInt());
      }
    }
    file.synced = file.length;
  }

  private void call(String what, String file) throws IOException {
    if (fuse > 0 && --fuse == 0) {
      stoppedAt = what + " " + file.replaceAll("[0-9]", "");
    }
    if (fuse == 0) {
      throw new IOException("the power is off");
    }
  }

  private void change(String from, String to, Inode file) {
    pending.add(new Change(from, to, file));
    pending.getLast().apply(names);
  }

  @Override
  public String name() {
    return "simulated";
  }

  @Override
  public synchronized List<String> list() {
    return names.keySet().stream().sorted().toList();
  }

  @Override
  public synchronized Output create(String name) throws IOException {
    call("create", name);
    if (fault == Fault.LOG_DELETED_WHEN_THE_NEXT_STARTS && LiveFiles.isLog(name)) {
      list().stream().filter(LiveFiles::isLog).forEach(log -> change(log, null, names.get(log)));
    }
    Inode file = new Inode();
    change(null, name, file);
    return new Output() {
      @Override
      public void write(byte[] bytes, int length) throws IOException {
        append(name, file, bytes, length);
      }

      @Override
      public void sync() throws IOException {
        syncFile(name, file);
      }

      @Override
      public void close() {}
    };
  }

  private synchronized void append(String name, Inode file, byte[] bytes, int length)
      throws IOException {
    int taken = fuse == 0 ? 0 : full || fuse == 1 ? random.nextInt(length) : length;
    if (file.length + taken > file.bytes.length) {
      file.bytes = Arrays.copyOf(file.bytes, 2 * (file.length + taken));
    }
    System.arraycopy(bytes, 0, file.bytes, file.length, taken);
    file.length += taken;
    call("write", name);
    if (full && fault != Fault.FAILED_WRITE_IGNORED) {
      throw new IOException("No space left on device");
    }
  }

  private synchronized void syncFile(String name, Inode file) throws IOException {
    call("sync", name);
    if (failsNextSync) {
      failsNextSync = false;
      hasFailedSync = true;
      throw new IOException("Input/output error");
    }
    lastSynced = name;
    Fault omitting =
        LiveFiles.isLog(name)
            ? Fault.LOG_NOT_SYNCED
            : name.endsWith(".part") ? Fault.PART_NOT_SYNCED : Fault.MANIFEST_NOT_SYNCED;
    file.synced = fault == omitting ? file.synced : file.length;
  }

  @Override
  public synchronized void syncFolder() throws IOException {
    call("sync", "folder");
    Fault omitting =
        LiveFiles.isLog(lastSynced)
            ? Fault.NEW_LOG_NAME_NOT_SYNCED
            : names.containsKey(LiveFiles.NEW_MANIFEST)
                ? Fault.NAMES_NOT_SYNCED_BEFORE_RENAME
                : Fault.RENAME_NOT_SYNCED;
    if (fault != omitting) {
      pending.forEach(change -> change.apply(durable));
      pending.clear();
    }
  }

  private byte[] content(String name) throws NoSuchFileException {
    Inode file = names.get(name);
    if (file == null) {
      throw new NoSuchFileException(name);
    }
    return Arrays.copyOf(file.bytes, file.length);
  }

  @Override
  public synchronized InputStream read(String name) throws IOException {
    return new ByteArrayInputStream(content(name));
  }

  @Override
  public synchronized ByteSource open(String name) {
    try {
      return new MemorySource(MemorySegment.ofArray(content(name)));
    } catch (NoSuchFileException e) {
      throw new EddyIoException(name + " is missing", e);
    }
  }

  @Override
  public synchronized void rename(String from, String to) throws IOException {
    if (fault == Fault.FILES_DELETED_BEFORE_THE_RENAME && names.containsKey(to)) {
      deleteUnnamedIn(from);
    }
    call("rename", from);
    if (fault == Fault.MANIFEST_OVERWRITTEN_IN_PLACE) {
      byte[] bytes = content(from);
      change(from, null, names.get(from));
      Output out = create(to);
      out.write(bytes, bytes.length);
      out.sync();
    } else {
      change(from, to, names.get(from));
    }
    // This moment is short, and much depends on it.
    fuse = fuse > 0 && random.nextBoolean() ? 1 : fuse;
  }

  private void deleteUnnamedIn(String manifest) throws IOException {
    long firstLog = ByteBuffer.wrap(content(manifest)).order(ByteOrder.LITTLE_ENDIAN).getLong(24);
    list().stream()
        .filter(name -> LiveFiles.isLog(name) && LiveFiles.numberOf(name) < firstLog)
        .forEach(log -> change(log, null, names.get(log)));
  }

  @Override
  public synchronized void delete(String name) throws IOException {
    call("delete", name);
    if (names.containsKey(name)) {
      change(name, null, names.get(name));
    }
  }

  @Override
  public synchronized Closeable tryLock(String name) {
    if (locked) {
      return null;
    }
    locked = true;
    return () -> locked = false;
  }
}
