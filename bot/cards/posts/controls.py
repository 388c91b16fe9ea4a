"""The buttons that a post can have, and those that its GM button leads to."""

from bot.cards.kit.control import Control, OnTrack
from bot.store.records import Offer, OfferKind


class OnAsk(OnTrack, frozen=True):
    token: int


class OnOffer(OnTrack, frozen=True):
    """Its kind is that of the offer."""

    token: int

    @property
    def offer(self) -> Offer:
        return Offer(OfferKind(self.kind()), self.token)


class OnTier(OnTrack, frozen=True):
    failure: int


class Roll(OnAsk, frozen=True):
    pattern = "roll:{campaign}:{character}:{track}:{token}"


class RollWithOneKi(OnAsk, frozen=True):
    pattern = "ki1:{campaign}:{character}:{track}:{token}"


class RollWithTwoKi(OnAsk, frozen=True):
    pattern = "ki2:{campaign}:{character}:{track}:{token}"


class SpendChakra(OnAsk, frozen=True):
    pattern = "chakra:{campaign}:{character}:{track}:{token}"


class ConfirmDeath(OnAsk, frozen=True):
    pattern = "dead:{campaign}:{character}:{track}:{token}"


class Spare(OnAsk, frozen=True):
    pattern = "spare:{campaign}:{character}:{track}:{token}"


class Soften(OnOffer, frozen=True):
    pattern = "soften:{campaign}:{character}:{track}:{token}"


class Wake(OnOffer, frozen=True):
    pattern = "wake:{campaign}:{character}:{track}:{token}"


class CallKnockout(OnOffer, frozen=True):
    pattern = "call-knockout:{campaign}:{character}:{track}:{token}"


class Fall(OnOffer, frozen=True):
    pattern = "fall:{campaign}:{character}:{track}:{token}"


class StartDying(OnOffer, frozen=True):
    pattern = "dying:{campaign}:{character}:{track}:{token}"


class RaiseLevel(OnOffer, frozen=True):
    pattern = "raise-level:{campaign}:{character}:{track}:{token}"


class AddRoll(OnOffer, frozen=True):
    pattern = "add-roll:{campaign}:{character}:{track}:{token}"


class OpenPicker(OnTier, frozen=True):
    pattern = "picker:{campaign}:{character}:{track}:{failure}"


class AskDamage(OnTier, frozen=True):
    pattern = "ask-damage:{campaign}:{character}:{track}:{failure}"


class AskKnockout(OnTier, frozen=True):
    pattern = "ask-knockout:{campaign}:{character}:{track}:{failure}"


class AskSymptoms(OnTrack, frozen=True):
    pattern = "symptoms:{campaign}:{character}:{track}:0"


class Reveal(OnTrack, frozen=True):
    pattern = "reveal:{campaign}:{character}:{track}:0"


class ServeAnother(Control, frozen=True):
    pattern = "serve:{campaign}:0:0:{token}"
    token: int


class GoOn(Control, frozen=True):
    pattern = "go-on:{campaign}:0:0:{token}"
    token: int


class NextRound(Control, frozen=True):
    pattern = "next-round:{campaign}:0:0:{offered_at}"
    offered_at: int


class StepByRounds(Control, frozen=True):
    pattern = "step:{campaign}:0:0:{held_until}"
    held_until: int


class LetItRun(Control, frozen=True):
    pattern = "run:{campaign}:0:0:{held_until}"
    held_until: int


class OfferSpending(OnAsk, frozen=True):
    pattern = "spend:{campaign}:{character}:{track}:{token}"


class AskDice(OnAsk, frozen=True):
    pattern = "dice:{campaign}:{character}:{track}:{token}"


class SaveDice(OnAsk, frozen=True):
    pattern = "save-dice:{campaign}:{character}:{track}:{token}"


class OnCard(Control, frozen=True):
    """A button that several share. It names a post and its version, or with 0 the campaign."""

    nonce: int
    version: int


class RollOnCard(OnCard, frozen=True):
    pattern = "card-roll:{campaign}:0:{nonce}:{version}"


class SpendOnCard(OnCard, frozen=True):
    pattern = "card-spend:{campaign}:0:{nonce}:{version}"


class DiceOnCard(OnCard, frozen=True):
    pattern = "card-dice:{campaign}:0:{nonce}:{version}"


class RollAllOnCard(OnCard, frozen=True):
    pattern = "card-roll-all:{campaign}:0:{nonce}:{version}"


class OpenGmPanel(Control, frozen=True):
    """For one character, or with 0 for all."""

    pattern = "gm:{campaign}:{character}:0:0"
    character: int


class ShowSums(Control, frozen=True):
    """For the rolls between two game times."""

    pattern = "sums:{campaign}:{page}:{first_at}:{last_at}"
    page: int
    first_at: int
    last_at: int


class ShowCourse(OnTrack, frozen=True):
    pattern = "course:{campaign}:{character}:{track}:{poison_tag}"
    poison_tag: int


class EndFight(Control, frozen=True):
    pattern = "end-fight:{campaign}:0:0:{offered_at}"
    offered_at: int


class Resume(Control, frozen=True):
    pattern = "resume:{campaign}:0:0:{offered_at}"
    offered_at: int


class AllowRemedy(Control, frozen=True):
    pattern = "remedy:{campaign}:0:0:{token}"
    token: int


class RefuseRemedy(Control, frozen=True):
    pattern = "refuse-remedy:{campaign}:0:0:{token}"
    token: int
