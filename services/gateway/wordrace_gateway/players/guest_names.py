"""Names for players who have not chosen one."""

import secrets

_QUALITIES = """
    Amber Bold Brave Breezy Bright Brisk Calm Cheery Clever Cosmic Cosy Curious Dapper Daring Deft
    Eager Fabled Fleet Frosty Gallant Gentle Glad Golden Hardy Hazel Honest Jaunty Jolly Keen Kind
    Lively Lucky Lunar Mellow Merry Mighty Misty Nimble Noble Plucky Polar Quick Quiet Rosy Silver
    Snowy Spry Starry Steady Sunny Swift Tidy Velvet Vivid Wise Witty Zesty
"""
_CREATURES = """
    Alpaca Badger Bison Condor Crane Cricket Dolphin Egret Falcon Ferret Finch Firefly Fox Gazelle
    Gecko Hare Hedgehog Heron Ibis Jaguar Kestrel Koala Lark Lemur Llama Lynx Magpie Marmot Marten
    Moose Narwhal Newt Ocelot Oriole Osprey Otter Owl Panda Pelican Penguin Plover Puffin Quail
    Raven Robin Seal Sparrow Starling Swan Tapir Tiger Toucan Turtle Walrus Wombat Wren Zebra
"""


def guest_name() -> str:
    return f"{secrets.choice(_QUALITIES.split())} {secrets.choice(_CREATURES.split())}"
