"""The recorded run, step by step."""

from functools import cached_property

from perceptron.story import remarks
from perceptron.story.brief import Brief, Budget
from perceptron.story.pacing import Moment, replay, within
from perceptron.story.timeline import SHORTEST_MOVE, Beat, Move, beat
from perceptron.story.words import Phrase

_MOST_BLINKS = 8


def beats(brief: Brief, budget: Budget) -> list[Beat]:
    return replay(brief, budget, RunTeller(brief))


def is_new(idea: str, told: set[str]) -> bool:
    new = idea not in told
    told.add(idea)
    return new


class RunTeller:
    """Slow and in full the first time that something happens, and briskly after that."""

    def __init__(self, brief: Brief) -> None:
        self.brief, self.trace, self.say = brief, brief.trace, brief.words.phrase

    def opening(self, step: int, told: set[str]) -> list[Beat]:
        if step:
            said = self.say("training.resume", step=step, q=self.trace.state(step).q)
            return [beat("resume", [said], Move("rest", Moment(step)), step=step)]
        found = [beat("start", [remarks.start(self.brief)], Move("start", Moment(0), hold=1), step=0)]
        if self.trace.scaling and not self.brief.still:
            found.append(beat("scaled", [self.say("training.scaled")], Move("start", Moment(0)), step=0))
        return found + self._aftermath("start", 0, Move("start", Moment(0)), told)

    def step(self, step: int, told: set[str]) -> list[Beat]:
        name, at, brief = f"step-{step}", Moment(step), self.brief
        verdict, motion = remarks.verdict(brief, step), remarks.motion(brief, step)
        first, flips = is_new("update", told), self.trace.moment(step).flip
        teaching = first and not brief.still
        backwards = not brief.still and remarks.has_negative_input(brief, step) and is_new("negative input", told)
        said = [remarks.change(brief, step, explain=teaching)]
        said += [self.say("change.negative")] if backwards else [motion] if motion else []
        slow = first or (motion and motion.key.endswith("opposed"))
        update = [Move("choose", at, hold=0.9 if first else 0.2), Move("turn", at, 1.4 if slow else 0.7, 0, fade=0)]
        update.append(Move("count", at, hold=0.9 if first else 0.4))
        found = []
        # Asked even for a step that is told in full, since that explains its direction too.
        brisk = verdict and self._brisk(verdict, told)
        if verdict and (first or ("on_line" in verdict.key and is_new(verdict.key, told))):
            found.append(self._sample(step, told, verdict))
        elif brisk:
            said.insert(0, brisk)
            update.insert(0, Move("verdict", at, hold=0.5))
        if teaching and (reason := remarks.reason(brief, step)):
            found.append(beat(f"{name}.rule", [reason], Move("verdict", at), step=step))
        if teaching:
            said += remarks.effect_on_sum(brief, step)
        elif not (backwards or flips or "breaks" in told) and remarks.breaks_a_point(brief, step):
            told.add("breaks")
            said.append(self.say("change.breaks"))
        found.append(beat(f"{name}.update", said, *update, step=step))
        return found + self._aftermath(name, step, Move("count", at), told)

    def idle(self, after: int, last: int, told: set[str]) -> list[Beat]:
        """Steps that change nothing."""
        verdict = remarks.verdict(self.brief, after + 1)
        # After the first update, a right answer needs no explaining.
        if verdict and is_new("idle", told) and "update" not in told:
            first = self._sample(after + 1, told, verdict, self.say("change.none"))
            return [first, *(self.idle(after + 1, last, told) if last > after + 1 else [])]
        right = not within(self._not_right, after, last)
        said = self.say("training.right" if right else "training.idle", count=last - after)
        if right and last - after <= _MOST_BLINKS:
            blink = SHORTEST_MOVE + 0.02
            moves = [Move("verdict", Moment(step), hold=blink - 0.1, fade=0.1) for step in range(after + 1, last + 1)]
        else:
            moves = [Move("leap", Moment(last, after), hold=0.6, fade=0)]
        return [beat(f"steps-{after + 1}-{last}", [said], *moves, step=last, quick=True)]

    def ending(self, step: int) -> list[Beat]:
        trace, best = self.trace, self.trace.result.step
        if self.brief.still:
            return []
        if step < len(trace.steps):
            said = self.say("training.resume", step=step, q=trace.state(step).q)
            return [beat("pause", [said], Move("rest", Moment(step), hold=2), step=step)]
        back, found = Moment(best, step), []
        if trace.state(step).weights != trace.state(best).weights:
            said = self.say("end.return" if best else "end.return_start", step=best, q=trace.result.q)
            found.append(
                beat("return", [said], Move("rest", Moment(step), hold=1), Move("return", back, 1.4), step=step)
            )
        return [*found, beat("result", [remarks.result(self.brief)], Move("result", back, hold=3.5), step=step)]

    @cached_property
    def _not_right(self) -> list[int]:
        """Found once, because a run is told many times over while it is fitted to its budget."""
        labels, steps = self.trace.dataset.labels, enumerate(self.trace.steps, 1)
        return [number for number, step in steps if step.point is None or step.predicted != labels[step.point]]

    def _brisk(self, verdict: Phrase, told: set[str]) -> Phrase:
        """A verdict in a word, or a few for the first mistake in each direction."""
        if verdict.key.endswith("right"):
            return self.say("verdict.right")
        way = "verdict.too_low" if "below" in verdict.key else "verdict.too_high"
        return self.say(way if is_new(way, told) else "verdict.wrong")

    def _sample(self, step: int, told: set[str], *said: Phrase) -> Beat:
        settings = self.trace.settings
        if settings and settings.order == "random" and not self.brief.still and is_new("pick", told):
            said = self.say("training.pick"), *said
        moves = Move("sample", Moment(step), hold=1.0), Move("verdict", Moment(step), hold=1.0)
        return beat(f"step-{step}.sample", said, *moves, step=step)

    def _aftermath(self, name: str, step: int, pause: Move[Moment], told: set[str]) -> list[Beat]:
        """A pause on an unusual state, and the flip."""
        found = []
        remark = remarks.state(self.brief, self.trace.moment(step).weights)
        if remark and (is_new(remark.key, told) or (remark.key == "state.vertical" and step in self.trace.verticals)):
            if remark.key == "state.vertical" and not is_new("vertical explained", told):
                remark = self.say("state.vertical_again", **remark.values)
            found.append(beat(f"{name}.{remark.key.split('.')[1].removesuffix('_again')}", [remark], pause, step=step))
        if self.trace.moment(step).flip:
            found += self.flip(name, step, told)
        return found

    def flip(self, name: str, step: int, told: set[str]) -> list[Beat]:
        at, first = Moment(step), is_new("flip", told)
        cause, effect = remarks.flip_cause(self.brief, step), remarks.flip_effect(self.brief, step)
        moves = Move("negate", at, hold=1.3 if first else 0.3), Move("flip", at, 1.4 if first else 1.0, 0, fade=0)
        if first:
            outcome = beat(f"{name}.flipped", effect, Move("flipped", at), step=step)
            return [beat(f"{name}.flip", [cause], *moves, step=step), outcome]
        said = [self.say("flip.again"), effect[1]]
        return [beat(f"{name}.flip", said, *moves, Move("flipped", at, hold=1), step=step)]
