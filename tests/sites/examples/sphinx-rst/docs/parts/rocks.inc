.. _in-a-part:

Rocks
-----

:doc:`L35 <../links>`

.. include:: ../parts/sand.inc
