package dev.eddy.fuzz;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.constantpool.Utf8Entry;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.lang.reflect.AccessFlag;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Reads which types use which from class files, and lists the breaches of each rule. A nested
/// class counts as part of its top-level type.
final class Architecture {
  /// A class's name, alone or within a descriptor or a generic signature.
  private static final Pattern NAME = Pattern.compile("^([\\w/$]+)$|L([\\w/$]+)(?=[;<])");

  /// A top-level type.
  ///
  /// @param isApi whether it is public, in a package that is exported to everyone
  /// @param permitted the packages of the classes that it permits, if it is sealed
  /// @param uses the names that it and its nested classes mention
  private record Type(
      String name, String module, boolean isApi, Set<String> permitted, Set<String> uses) {
    String packageName() {
      return packageOf(name);
    }
  }

  private record Use(Type from, Type to) {
    @Override
    public String toString() {
      return from.name() + " uses " + to.name();
    }
  }

  private final Map<String, Type> types = new TreeMap<>();
  private final Set<String> describedPackages = new HashSet<>();

  Architecture(List<ModuleReference> modules) {
    for (ModuleReference module : modules) {
      Set<String> exported = Set.copyOf(ExportListing.exportedToAll(module.descriptor()));
      List<ClassModel> classes = classesOf(module);
      for (ClassModel model : classes) {
        String name = model.thisClass().asInternalName().replace('/', '.');
        if (name.endsWith(".package-info")) {
          describedPackages.add(packageOf(name));
        } else if (!name.contains("$")) {
          boolean isApi =
              exported.contains(packageOf(name)) && model.flags().has(AccessFlag.PUBLIC);
          types.put(
              name,
              new Type(name, module.descriptor().name(), isApi, permitted(model), new TreeSet<>()));
        }
      }
      for (ClassModel model : classes) {
        Type owner = types.get(topLevel(model.thisClass().asInternalName()));
        if (owner != null) {
          owner.uses().addAll(namesIn(model));
        }
      }
    }
  }

  /// One entry for each set of packages that depend on each other. It names the packages, and then
  /// a use for each dependency among them.
  ///
  /// A sealed API type has to name its implementation, which names it in turn. So that one type may
  /// use the package of a class that it permits.
  List<String> packageCycles() {
    Map<String, Map<String, Use>> graph = new TreeMap<>();
    uses()
        .filter(use -> !use.from().packageName().equals(use.to().packageName()))
        .filter(
            use -> !(use.from().isApi() && use.from().permitted().contains(use.to().packageName())))
        .forEach(use ->
            graph
                .computeIfAbsent(use.from().packageName(), _ -> new TreeMap<>())
                .putIfAbsent(use.to().packageName(), use));
    Map<String, Set<String>> reachable = new TreeMap<>();
    graph.keySet().forEach(name -> reachable.put(name, reachableFrom(name, graph)));

    Set<String> cycles = new TreeSet<>();
    reachable.forEach((name, reached) -> {
      List<String> cycle =
          reached.stream()
              .filter(other -> reachable.getOrDefault(other, Set.of()).contains(name))
              .toList();
      if (!cycle.isEmpty()) {
        cycles.add(
            cycle.stream()
                .flatMap(member -> graph.get(member).values().stream())
                .filter(use -> cycle.contains(use.to().packageName()))
                .map(use -> "\n  " + use)
                .collect(Collectors.joining("", String.join(", ", cycle) + ":", "")));
      }
    });
    return List.copyOf(cycles);
  }

  /// @param layers names of modules, from the lowest. Any other module lies above them all.
  List<String> upwardUses(List<String> layers) {
    return uses()
        .filter(use -> height(use.to(), layers) > height(use.from(), layers))
        .map(Use::toString)
        .toList();
  }

  List<String> packagesWithoutInfo() {
    return types.values().stream()
        .map(Type::packageName)
        .distinct()
        .filter(name -> !describedPackages.contains(name))
        .toList();
  }

  List<String> typesThatAreNotApi(String packageName) {
    return types.values().stream()
        .filter(type -> type.packageName().equals(packageName) && !type.isApi())
        .map(Type::name)
        .toList();
  }

  private Stream<Use> uses() {
    return types.values().stream()
        .flatMap(from ->
            from.uses().stream()
                .filter(types::containsKey)
                .map(to -> new Use(from, types.get(to))));
  }

  private static int height(Type type, List<String> layers) {
    return layers.contains(type.module()) ? layers.indexOf(type.module()) : layers.size();
  }

  private static Set<String> reachableFrom(String start, Map<String, Map<String, Use>> graph) {
    Set<String> reached = new TreeSet<>();
    for (Deque<String> todo = new ArrayDeque<>(List.of(start)); !todo.isEmpty(); ) {
      for (String next : graph.getOrDefault(todo.pop(), Map.of()).keySet()) {
        if (reached.add(next)) {
          todo.push(next);
        }
      }
    }
    return reached;
  }

  /// Every mention of a type is in the constant pool's text, even one in a signature or an
  /// annotation, or of a constant that javac has inlined.
  private static Set<String> namesIn(ClassModel model) {
    Set<String> names = new HashSet<>();
    for (PoolEntry entry : model.constantPool()) {
      if (entry instanceof Utf8Entry text) {
        NAME.matcher(text.stringValue())
            .results()
            .forEach(match -> names.add(topLevel(match.group(match.group(1) == null ? 2 : 1))));
      }
    }
    return names;
  }

  private static Set<String> permitted(ClassModel model) {
    return model.findAttribute(Attributes.permittedSubclasses()).stream()
        .flatMap(attribute -> attribute.permittedSubclasses().stream())
        .map(subclass -> packageOf(topLevel(subclass.asInternalName())))
        .collect(Collectors.toSet());
  }

  static List<ClassModel> classesOf(ModuleReference module) {
    List<ClassModel> classes = new ArrayList<>();
    try (ModuleReader reader = module.open()) {
      for (String file : reader.list().filter(name -> name.endsWith(".class")).toList()) {
        try (InputStream bytes = reader.open(file).orElseThrow()) {
          classes.add(ClassFile.of().parse(bytes.readAllBytes()));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    classes.removeIf(ClassModel::isModuleInfo);
    return classes;
  }

  private static String topLevel(String internalName) {
    return internalName.replaceFirst("\\$.*", "").replace('/', '.');
  }

  private static String packageOf(String name) {
    return name.substring(0, name.lastIndexOf('.'));
  }
}
