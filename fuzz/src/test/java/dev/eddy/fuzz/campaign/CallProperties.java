package dev.eddy.fuzz.campaign;

import dev.eddy.testkit.model.Specimen;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.Tuple;

/// Any order of calls on the public API, misuse included, gives the model's answer or the
/// documented exception. Reads stay in flight across cancellations, swaps and closes.
@Campaign
class CallProperties implements Campaign.Counted {
  /// @param seed chooses the object called, and the arguments
  record Call(Session.Action action, long seed) {}

  record Case(Specimen.Recipe recipe, Setup setup, List<Call> calls) {}

  @Provide
  Arbitrary<Case> cases() {
    Arbitrary<Session.Action> actions =
        Arbitraries.frequency(
            Stream.of(Session.Action.values()).map(each -> Tuple.of(each.weight, each)).toList());
    return Combinators.combine(
            Specimen.recipes(false).filter(recipe -> recipe.origin() != Specimen.Origin.RELEASED),
            Setup.any(),
            Combinators.combine(actions, Specimen.seeds())
                .as(Call::new)
                .list()
                .ofMaxSize(600)
                .withSizeDistribution(RandomDistribution.uniform()))
        .as(Case::new);
  }

  @Property(tries = 300)
  void anyOrderOfCallsFollowsTheModel(@ForAll("cases") Case sample) {
    Rig.Stored specimen = Rig.Stored.of(sample.recipe(), sample.setup());
    Random random = Specimen.seeded(sample.recipe().seed());
    try (Rig rig = new Rig(sample.setup(), specimen.model().rowCount(), random)) {
      Session session = new Session(rig, specimen);
      List<Session.Action> made = new ArrayList<>();
      try {
        for (Call call : sample.calls()) {
          made.add(call.action());
          session.perform(call.action(), Specimen.seeded(call.seed()));
        }
        session.finish();
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError(
            "after " + made.subList(Math.max(0, made.size() - 25), made.size()) + " on " + specimen,
            e);
      }
    }
    Tally.add("sessions");
  }

  @Override
  public void checkCounts() {
    Tally.assertEachHappened(
        Stream.of(Session.Action.values()).map(action -> "calls: " + action).toList());
    Tally.assertEachHappened(
        List.of(
            "executions read to their end",
            "batches read from a table that was swapped out",
            "calls refused with IllegalStateException",
            "calls refused with CancelledException",
            "calls refused with BadQueryException"));
  }
}
