:doc:`L36 </tides>`
